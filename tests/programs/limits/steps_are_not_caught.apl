// options: --max-steps 1000
try (while true do assert(true)) catch (_ = print(caught));  // limit: --max-steps
