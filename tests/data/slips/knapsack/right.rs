use std::io::{self, Read};

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let n = numbers.next().unwrap();
    let capacity = numbers.next().unwrap();
    let mut dp = vec![0u64; capacity + 1];
    for _ in 0..n {
        let weight = numbers.next().unwrap();
        let value = numbers.next().unwrap() as u64;
        for j in (weight..=capacity).rev() {
            dp[j] = dp[j].max(dp[j - weight] + value);
        }
    }
    println!("{}", dp[capacity]);
}
