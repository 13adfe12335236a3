mod cpu;
mod hardware;
fn main(){}
