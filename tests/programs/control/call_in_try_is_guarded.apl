thrower := proc()(raise(oops));
print(proc()(try thrower() catch (oops = caught))(), proc()(try return thrower() catch (oops = caught))());
// => caught caught
