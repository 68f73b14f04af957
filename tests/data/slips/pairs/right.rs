fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, limit) = (numbers[0] as usize, numbers[1]);
    let mut a = numbers[2..].to_vec();
    a.sort();
    let mut count: u64 = 0;
    let mut left = 0;
    let mut right = n - 1;
    while left < right {
        if a[left] + a[right] <= limit {
            count += (right - left) as u64;
            left += 1;
        } else {
            right -= 1;
        }
    }
    println!("{}", count);
}
