//! lab86: a DOS-faithful 8086 emulator. Each module uses only those listed before it in
//! `docs/architecture.md`.

mod cpu;
mod debugger;
mod display;
mod hardware;
mod host;
mod machine;
mod services;
mod source;

fn main() -> std::process::ExitCode {
    host::main().into()
}
