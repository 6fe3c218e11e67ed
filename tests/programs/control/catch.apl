print(try 1 catch (_ = 2), try f(raise(bad(3))) catch (other = 0, bad(?n) = n));  // => 1 3
