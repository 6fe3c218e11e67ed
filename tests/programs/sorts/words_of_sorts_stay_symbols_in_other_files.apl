sort := List(Int);
print(sort, sort is List(_));  // => List(Int) true
