import "modules/nested/user.apl" as user;  // => loading
import "modules/counter.apl" as counter;
print(user::twice, counter::answer);       // => 84 42
