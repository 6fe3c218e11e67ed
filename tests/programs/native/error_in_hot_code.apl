share := rs(n)(evenly: n = 1000000 % n);
for i in -500000..5 do share(i);  // error: in rule `evenly` of `share`
