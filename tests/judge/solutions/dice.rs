use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (n, m, mut x, mut y) = (numbers[0], numbers[1], numbers[2], numbers[3]);
    let (map, commands) = numbers[5..].split_at_mut(n * m);
    let mut face = [0; 6];
    for &command in commands.iter() {
        match command {
            1 if y + 1 < m => y += 1,
            2 if y > 0 => y -= 1,
            3 if x > 0 => x -= 1,
            4 if x + 1 < n => x += 1,
            _ => continue,
        }
        let ahead = [0, 4, 5, 2, 3][command];
        (face[0], face[ahead ^ 1], face[1], face[ahead]) = (face[ahead ^ 1], face[1], face[ahead], face[0]);
        let cell = &mut map[x * m + y];
        if *cell == 0 { *cell = face[1] } else { face[1] = std::mem::take(cell) }
        println!("{}", face[0]);
    }
}
