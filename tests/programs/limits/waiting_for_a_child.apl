// options: --timeout 0.2
print(process::read_line(process::start("cat", []), 1000));  // limit: --timeout
