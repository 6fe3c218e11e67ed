strict;
import "modules/verdicts.apl"::{Verdict, decide};
print(case decide(0) of (holds = 1, fails(?n) = n));  // => 0
