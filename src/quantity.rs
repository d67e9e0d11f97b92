//! Kubernetes' quantities.

/// The amount that text such as `1.5Gi`, `250m` or `1e3` stands for.
pub fn quantity(text: &str) -> Option<f64> {
    let end = text.find(|it: char| !it.is_ascii_digit() && !"+-.".contains(it));
    let (digits, suffix) = text.split_at(end.unwrap_or(text.len()));
    let number: f64 = digits.parse().ok()?;
    let power = |suffixes: &[&str]| Some(suffixes.iter().position(|it| *it == suffix)? as i32);
    if let Some(power) = power(&["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
        return Some(number * 1024_f64.powi(power));
    }
    let decimal = power(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]).map(|it| 3 * (it - 3));
    let exponent = decimal.or_else(|| suffix.strip_prefix(['e', 'E'])?.parse().ok())?;
    // Parsing rounds once, where a product would round twice: `300m` has to equal `0.3`.
    format!("{digits}e{exponent}").parse().ok()
}
