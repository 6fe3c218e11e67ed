// Files of the library that are loaded only when they are needed.
strict;

// Ample for the definitions of any file.
STEPS := 200000000;

/// Runs a library file, unless it has run already, and gives a map of its exports. Its steps are not counted against
/// the limit, since a command that is stopped before its code is there could report nothing.
export exports := proc(path: String): Map[Symbol, Any] (
  let left := native::system::swap_steps(STEPS);
  let (statements, module) := native::system::load_library(path);
  for statement in statements do statement();
  native::system::swap_steps(left);
  native::system::exports(module)
);
