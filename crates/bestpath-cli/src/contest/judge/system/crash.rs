//! The kinds of crash that every system can tell apart, and what usually causes each.

use bestpath_contest::language::Language;
use bestpath_contest::say;

#[derive(Clone, Copy)]
pub enum Crash {
    BadAddress,
    Arithmetic,
    Abort,
}

impl Crash {
    /// The usual cause, to follow a sentence that says how the program ended.
    pub fn usual_cause(self, language: Language) -> String {
        match self {
            Self::BadAddress => say!(
                language,
                ", most often from an index out of range or endless recursion",
                ". 대개 배열의 범위를 벗어났거나 재귀가 끝나지 않은 것입니다"
            ),
            Self::Arithmetic => {
                say!(language, ", most often from a division by zero", ". 대개 0으로 나눈 것입니다")
            }
            Self::Abort => say!(
                language,
                ", most often from a failed assertion or an uncaught exception",
                ". 대개 assert가 실패했거나 예외를 잡지 않은 것입니다"
            ),
        }
    }
}
