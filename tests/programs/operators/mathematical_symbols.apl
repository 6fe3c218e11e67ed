print(a ⊕ b ⊗ c == (a ⊕ b) ⊗ c, a * b ∘ c == a * (b ∘ c));  // => true true
print(applr(a∪b, rs(x, y)(x ∪ y = y ∩ x)));                 // => b ∩ a
