f := proc()(later);  // error: later
print(f());
later := 1;
