//! Tells whether the code around a pasted list changes its values. No code is run, so such a list must be refused.

/// Prefixes of the functions that leave a number unchanged, such as `np.float64`, in which Python prints some numbers.
const CONVERSIONS: &str = "float array np.array np.asarray np.ma.array np.int np.uint np.float np.long np.double \
                           np.single np.half np.short np.byte np.ubyte";
/// The other functions that only put a list's values into an array, in lower case and without their library.
const CONSTRUCTORS: &str = "array asanyarray asarray ascontiguousarray asmatrix atleast_2d constant copy dataframe \
                            from_numpy list masked_array masked_invalid mat matrix parameter row_stack stack variable \
                            vstack";
/// Any function of these libraries is taken to calculate, unless it is known not to.
const LIBRARIES: &str = "F jnp np numpy tf torch";
/// Functions that calculate, which MATLAB and Python name without a library.
const BUILT_INS: &str = "abs ceil cos cumsum exp flip fliplr flipud floor inv log log10 log2 reversed rot90 round sin \
                         sort sorted sqrt sum";

pub fn is_conversion(name: &[u8]) -> bool {
    CONVERSIONS.split(' ').any(|known| name.starts_with(known.as_bytes()))
}

/// Whether the text before a list ends as `a = -np.array(`, `a = 10 * ` or `np.exp(` does.
pub fn ends_in_arithmetic(before: &[u8]) -> bool {
    let line =
        String::from_utf8_lossy(before.rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default());
    let mut lead = &*line;
    while let Some(call) = lead.trim_end().strip_suffix('(') {
        lead = call.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c));
        let name = &call[lead.len()..];
        if !keeps_values(name) {
            // An unknown function, as in `solution([[1]])`, is taken to solve the grid. Calls around it get its answer.
            return calculates(name);
        }
    }
    let code = lead.trim_end();
    // Without an assignment, a dash or a star is more likely a bullet.
    let has_operator = code.contains('=') && !code.ends_with("*/") && code.ends_with(['-', '+', '*', '/']);
    has_operator || lead == "-" || code.ends_with("(-") || code.ends_with("zip(*")
}

fn keeps_values(name: &str) -> bool {
    let function = name.rsplit('.').next().unwrap_or(name).to_ascii_lowercase();
    name.is_empty()
        || is_conversion(name.as_bytes())
        || has(CONSTRUCTORS, &function)
        || function.ends_with("tensor")
}

fn calculates(name: &str) -> bool {
    let is_of_library = name.split_once('.').is_some_and(|(library, _)| has(LIBRARIES, library));
    is_of_library || has(BUILT_INS, name) || name.ends_with("transpose")
}

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}
