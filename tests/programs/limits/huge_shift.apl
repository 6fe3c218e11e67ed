// options: --max-memory 50M
print(math::shift_left(1, 2^29) == 0);  // limit: memory
