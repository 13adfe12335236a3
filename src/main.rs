mod cpu;
mod display;
mod hardware;
mod host;
mod source;
fn main(){}
