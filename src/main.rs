mod cpu;
mod display;
mod hardware;
mod services;
mod host;
mod source;
fn main(){}
