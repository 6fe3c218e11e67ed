test := proc(loc, as)(loc + as);
export := 2;
print(test(1, export));  // => 3
