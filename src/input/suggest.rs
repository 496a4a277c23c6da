//! Matching the names that people write to the ones that exist.

const MAX_LISTED: usize = 24;
/// Comparing takes the product of the lengths, and nobody mistypes a longer name.
const MAX_COMPARED_BYTES: usize = 200;

fn folded(name: &str) -> impl Iterator<Item = char> {
    let lower = name.trim().chars().flat_map(char::to_lowercase);
    lower.map(|letter| if matches!(letter, '_' | ' ') { '-' } else { letter })
}

/// Equal but for letter case and the choice of `_`, `-` or a space.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// A regular expression for the texts that [`same_name`] takes for `name`.
pub(super) fn spellings(name: &str) -> String {
    format!(r"\s*{}\s*", any_case(name).replace(['-', '_'], "[-_ ]"))
}

/// A regular expression for `name` in any letter case. Those of JSON Schema have no flag for it.
pub(crate) fn any_case(name: &str) -> String {
    let either = |symbol: char| match symbol {
        'a'..='z' => format!("[{symbol}{}]", symbol.to_ascii_uppercase()),
        _ => symbol.into(),
    };
    name.chars().map(either).collect()
}

/// The known name that `written` is most likely a misspelling of.
pub(crate) fn nearest(
    written: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    if written.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let written: String = folded(written).collect();
    let tolerance = (written.chars().count() / 3).max(1);
    let candidates = known.into_iter().filter_map(|name| {
        let name = Some(name.as_ref()).filter(|name| name.len() <= MAX_COMPARED_BYTES)?;
        let plain: String = folded(name).collect();
        let distance = strsim::damerau_levenshtein(&written, &plain);
        let alike = distance <= tolerance || strsim::jaro_winkler(&written, &plain) > 0.88;
        alike.then(|| (distance, name.to_owned()))
    });
    candidates.min().map(|(_, name)| name)
}

/// "did you mean ...?", or else a list of the known names if there are any.
pub(super) fn advice(
    written: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let known: Vec<_> = known.into_iter().collect();
    if let Some(name) = nearest(written, &known) {
        return Some(format!("did you mean `{name}`?"));
    }
    (!known.is_empty()).then(|| format!("the choices are {}", quoted_list(&known)))
}

/// The names in backticks, cut short if they are many.
pub(crate) fn quoted_list(names: &[impl AsRef<str>]) -> String {
    let listed = names.iter().take(MAX_LISTED).map(|name| format!("`{}`", name.as_ref()));
    let listed = listed.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MAX_LISTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

/// The option named `written`, or a message that says which `what` there are.
pub(crate) fn choose<T: Copy>(
    what: &str,
    written: &str,
    options: &[(&str, T)],
) -> Result<T, String> {
    let found = options.iter().find(|(name, _)| same_name(name, written));
    found.map(|&(_, option)| option).ok_or_else(|| {
        let advice = advice(written, options.iter().map(|(name, _)| name)).unwrap_or_default();
        format!("unknown {what} `{written}`; {advice}")
    })
}
