mod cpu;
fn main(){}
