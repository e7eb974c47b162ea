//! Programs to judge: a plain solution of each problem, with a switch for each mistake.

use std::io::{self, Read, Write};
use std::process::Command;
use std::time::Duration;

type Rows = Vec<Vec<i64>>;

/// Reads standard input and answers, making the named mistake.
#[allow(clippy::zombie_processes)]
pub fn run(problem: &str, mistake: &str, rest: &[String]) {
    match mistake {
        "hangs" => return hang(rest),
        "hoards" => {
            let _hoard = std::hint::black_box(vec![1u8; 40 << 20]);
            return hang(rest);
        }
        "has-a-child-that-hoards" => {
            let mut child = Command::new(std::env::current_exe().unwrap());
            drop(child.args(["contestant", "robot", "hoards"]).spawn().unwrap());
            return hang(rest);
        }
        #[cfg(windows)]
        #[allow(unsafe_code)]
        // SAFETY: nothing is mapped at the lowest addresses, so the write ends this process, as it is meant to.
        "writes-to-null" => unsafe { std::ptr::dangling_mut::<u8>().write_volatile(0) },
        "never-reads" => return println!("0"),
        "floods" => while io::stdout().write_all(&[b'7'; 1 << 12]).is_ok() {},
        "chatters" => eprint!("{}", "debug ".repeat(2 << 20)),
        "leaves-children" | "hangs-with-children" => leave_children(rest),
        _ => {}
    }
    if mistake == "hangs-with-children" {
        return hang(rest);
    } else if problem == "descent" {
        return descent(mistake);
    }
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<i64> = text.split_ascii_whitespace().map(|word| word.parse().unwrap()).collect();
    let grid: Rows = numbers[2..].chunks(numbers[1] as usize).map(<[i64]>::to_vec).collect();
    match problem {
        "robot" => println!("{}", robot(&grid, mistake)),
        _ if mistake == "cr-lf" => print!("{}\r\n", coaster(&grid, mistake)),
        _ => println!("{}", coaster(&grid, mistake)),
    }
}

/// Adds a mark to the file that `rest` names, if any, and holds it so that a test can see that this process is alive.
fn hang(rest: &[String]) {
    let file = rest.first().map(|path| std::fs::File::options().append(true).open(path).unwrap());
    if let Some(mut file) = file.as_ref() {
        // On Windows, a lock would forbid the marks, and having the file open is enough.
        #[cfg(unix)]
        file.lock_shared().unwrap();
        file.write_all(b".").unwrap();
    }
    std::thread::sleep(Duration::from_secs(60));
}

/// Starts two children that hang, one of them outside this process's group, and waits for their marks.
#[allow(clippy::zombie_processes)]
fn leave_children(rest: &[String]) {
    let signs = || std::fs::metadata(&rest[0]).unwrap().len();
    let before = signs();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["contestant", "robot", "hangs"]).args(rest).spawn().unwrap();
    #[cfg(target_os = "linux")]
    std::os::unix::process::CommandExt::process_group(&mut child, 0);
    child.spawn().unwrap();
    while signs() < before + 2 {
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn descent(mistake: &str) {
    let mut kept = Vec::new();
    let (mut high, mut low) = ([0i64; 3], [0i64; 3]);
    for line in io::stdin().lines().skip(1) {
        let row: Vec<i64> = line.unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
        let (old_high, old_low) = (high, low);
        for col in 0..3usize {
            let above = if mistake == "any-column" { 0..3 } else { col.saturating_sub(1)..3.min(col + 2) };
            let source = if mistake == "overwrites-the-row" { high } else { old_high };
            high[col] = row[col] + source[above.clone()].iter().max().unwrap();
            low[col] = row[col] + old_low[above].iter().min().unwrap();
        }
        match mistake {
            "16-bit-sum" => high = high.map(|sum| (sum as i16).into()),
            "keeps-every-row" => kept.push([row.clone(), high.to_vec(), low.to_vec()]),
            _ => {}
        }
    }
    std::hint::black_box(kept);
    let infinity = if mistake == "small-infinity" { 100_000 } else { i64::MAX };
    let (high, low) = (high.into_iter().max().unwrap(), low.into_iter().fold(infinity, i64::min));
    if mistake == "swaps-the-answers" { println!("{low} {high}") } else { println!("{high} {low}") }
}

fn robot(grid: &Rows, mistake: &str) -> i64 {
    let cols = grid[0].len();
    let none = match mistake {
        "zero-for-infinity" => 0,
        "small-infinity" => -100_000,
        _ => i64::MIN / 2,
    };
    match mistake {
        "greedy" => return greedy(grid).1,
        "hangs-on-two-rows" if grid.len() > 1 && cols > 1 => hang(&[]),
        "needs-two-columns" => assert!(cols > 1, "index out of range"),
        _ => {}
    }
    let mut best: Vec<i64> = (1..=cols).map(|end| grid[0][..end].iter().sum()).collect();
    for row in &grid[1..] {
        let scan = |above: &[i64], order: &mut dyn Iterator<Item = usize>| {
            let (mut totals, mut beside) = (vec![0; cols], none);
            for col in order {
                beside = row[col] + above[col].max(beside);
                totals[col] = beside;
            }
            totals
        };
        let left = scan(&best, &mut (0..cols));
        if mistake == "revisits" {
            best = (0..cols).map(|col| left[col] - row[col]).collect();
        }
        let right = if mistake == "never-left" { left.clone() } else { scan(&best, &mut (0..cols).rev()) };
        best = (0..cols).map(|col| left[col].max(right[col])).collect();
    }
    best[cols - 1]
}

/// Steps right or down, to the larger neighbour.
fn greedy(grid: &Rows) -> (String, i64) {
    let (mut row, mut col, mut moves, mut total) = (0, 0, String::new(), grid[0][0]);
    while (row + 1, col + 1) != (grid.len(), grid[0].len()) {
        let down = grid.get(row + 1).map(|below| below[col]) > grid[row].get(col + 1).copied();
        (row, col) = if down { (row + 1, col) } else { (row, col + 1) };
        moves.push(if down { 'D' } else { 'R' });
        total += grid[row][col];
    }
    (moves, total)
}

fn coaster(grid: &Rows, mistake: &str) -> String {
    let (rows, cols) = (grid.len(), grid[0].len());
    let snake = |lines: usize, length: usize, [forth, back, turn]: [&str; 3]| {
        (0..lines).map(|line| [forth, back][line % 2].repeat(length - 1)).collect::<Vec<_>>().join(turn)
    };
    if mistake == "greedy" {
        return greedy(grid).0;
    } else if cols % 2 == 1 && mistake != "forgets-odd-columns" {
        // Where both sides are odd, this is not the path that bestpath takes.
        return snake(cols, rows, ["D", "U", "R"]);
    } else if rows % 2 == 1 {
        return snake(rows, cols, ["R", "L", "D"]);
    }
    let mut cheapest = match mistake {
        "small-infinity" => 999,
        "starts-from-998" => 998,
        _ => i64::MAX,
    };
    let mut skip = if mistake == "starts-from-998" { (1, 0) } else { (rows, cols) };
    for (row, col) in (0..rows * cols).map(|i| (i / cols, i % cols)) {
        let allowed = match mistake {
            "wrong-colour" => (row + col) % 2 == 0,
            "either-colour" => true,
            "ignores-the-last-row" => (row + col) % 2 == 1 && row + 1 < rows,
            _ => (row + col) % 2 == 1,
        };
        if allowed && grid[row][col] < cheapest {
            (cheapest, skip) = (grid[row][col], (row, col));
        }
    }
    let pair = |[forth, back]: [&str; 2]| snake(2, cols, [forth, back, "D"]);
    let mut turns = ["D", "U"].into_iter().cycle();
    let zigzag: Vec<_> =
        (0..cols).map(|col| if col == skip.1 { "" } else { turns.next().unwrap() }).collect();
    let mut parts = vec![pair(["R", "L"]); skip.0 / 2];
    parts.push(zigzag.join("R"));
    parts.resize(rows / 2, pair(["L", "R"]));
    let moves = parts.join("D");
    if mistake == "lower-case" { moves.to_lowercase() } else { moves }
}
