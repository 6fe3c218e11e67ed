print(try assert(1 == 2) catch (_ = caught));  // error: assert
