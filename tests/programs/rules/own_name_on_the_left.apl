size := rs(l, r)(size(leaf) = 1, size(node(l, r)) = size(l) + size(r));
print(size(node(leaf, leaf)), applr(leaf, size));  // => 2 1
