//! A streamed total against that of a whole read.

use crate::run;

/// `--show` needs the whole grid, so it turns streaming off.
fn assert_same(args: &str, text: &str) -> i32 {
    let streamed = run(&format!("solve --format total {args}"), text);
    let whole = run(&format!("solve --format total --show {args}"), text);
    assert_eq!((streamed.code, &streamed.out), (whole.code, &whole.out), "{args}: {streamed:?} {whole:?}");
    assert!(streamed.err.lines().all(|line| whole.err.contains(line)), "{args}: {streamed:?} {whole:?}");
    streamed.code
}

#[test]
fn what_only_the_end_shows_counts_in_a_stream_too() {
    let mut rng = fastrand::Rng::with_seed(10);
    let mut rows = |end: &str| -> String {
        (0..40_000).map(|_| format!("{},{}{end}\n", rng.u8(1..), rng.i8(..))).collect()
    };
    for (text, code) in [
        (rows(",7"), 0),
        (rows(",7") + "1,0.5,2\n" + &rows(",#"), 0),
        (rows(",7") + "1,1,5000000000\n" + &rows(",1"), 0),
        (rows(",,"), 0),
        (rows(",,") + "1,1,900,\n", 0),
        (rows(&",".repeat(30)), 0),
        (rows(",7") + ",,\n", 0),
        (rows(",7") + ",,\n1,1,1\n", 1),
        (format!("40000 3\n{}", rows(",7")), 0),
        (format!("40001 3\n{}", rows(",7")), 2),
        (format!("40000,2\n{}", rows("")), 2),
        (format!("40001,2\n{}", rows("")), 0),
        (format!("1,inf,1\n{}x\n", rows(",7")), 2),
        (rows(",7") + "1,1,99999999999999999999\n", 2),
        ("12\n".repeat(40_000), 2),
        (format!("ncols 3\nnrows 40000\nnodata_value 1\n{}", rows(",7").replace(',', " ")), 0),
    ] {
        assert_eq!(assert_same("--max --moves seam", &text), code, "{}", &text[..40]);
    }
}

#[test]
fn endpoints_and_walls_mean_the_same() {
    for args in [
        "",
        "--end 1,1",
        "--end 5,0",
        "--start 0,3",
        "--start any --end any",
        "--wall 6",
        "--wall 5 --cost distance",
    ] {
        for text in ["3 1 4\n1 5 9\n2 6 5\n", "3,1,4,\n1,,9,\n2.5,6,5,\n"] {
            assert_same(&format!("--min --moves sweep {args}"), text);
        }
    }
}
