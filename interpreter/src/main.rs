fn main() -> std::process::ExitCode {
    aplan::cli::main()
}
