mod cpu;
mod display;
mod hardware;
mod host;
fn main(){}
