print(term::eval('(case f(1) of (g(?x) = no, f(?x) = x))));                            // => 1
print(term::eval('(try raise(oops) catch (oops = caught))));                           // => caught
print(term::eval('(let i := 0; while true do (i := i + 1; if i > 2 then break); i)));  // => 3
