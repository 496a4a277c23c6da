//! Entities' names, numbered so that one has the same colour and shape in every picture and page.

use rustc_hash::FxHashMap;

use crate::import::InputError;

#[derive(Default)]
pub(crate) struct Names {
    texts: Vec<String>,
    numbers: FxHashMap<String, u32>,
}

impl Names {
    /// Starts with a scenario's names, whose numbers then do not depend on the ticks shown.
    pub(crate) fn new(known: Option<&[String]>) -> Self {
        let mut names = Self::default();
        for name in known.into_iter().flatten() {
            names.number(name);
        }
        names
    }

    pub(crate) fn number(&mut self, name: &str) -> u32 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let number = self.texts.len() as u32;
        self.texts.push(name.into());
        self.numbers.insert(name.into(), number);
        number
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }
}

/// The error for a `--watch` that matched no entity. `known` are the scenario's names.
pub(crate) fn nobody(who: &str, known: Option<&[String]>, place: &str) -> InputError {
    let is_id = who.parse::<u64>().is_ok();
    match known.filter(|known| !is_id && !known.iter().any(|name| name == who)) {
        Some(known) => {
            InputError::new(format!("--watch: nobody is named `{who}`")).suggesting(who, known)
        }
        None => InputError::new(format!("--watch: `{who}` is nobody's name or id {place}")),
    }
}
