print({a: 1, b: 2} == {b: 2, a: 1}, #{1, 2} == #{2, 1, 2});  // => true true
print(map::remove({a: 1, b: 2}, b) == {a: 1});               // => true
print({} == #{}, {} == [], {}, #{});                         // => false false {} #{}
print(#{#{2, 1}, #{1, 2}});                                  // => #{#{1, 2}}
