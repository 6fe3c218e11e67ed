print(try (try raise(outer) catch (inner = 1)) catch (outer = 2));                        // => 2
print(try (try raise(inner) catch (inner = raise(outer), outer = 1)) catch (outer = 2));  // => 2
