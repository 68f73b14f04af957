fn main() -> std::process::ExitCode {
    blockhouse::main()
}
