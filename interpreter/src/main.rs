#[global_allocator]
static ALLOCATOR: aplan::cli::HugePages = aplan::cli::HugePages;

fn main() -> std::process::ExitCode {
    aplan::cli::main()
}
