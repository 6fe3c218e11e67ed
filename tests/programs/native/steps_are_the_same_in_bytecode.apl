// options: --max-steps 1000000 --no-native
import "steps_are_counted.apl" as _;  // => 777749
