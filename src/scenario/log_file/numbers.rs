//! The numbers of a log, with a decimal point or a decimal comma.

use super::header::Role;
use super::records::Records;
use crate::input::InputError;

const THOUSANDS: &str = "export the numbers without separators for thousands";

/// Reads numbers, and notes their marks, since 1,234 alone could mean two things.
pub(super) struct Numbers {
    has_point: bool,
    has_comma: bool,
    is_comma_decimal: bool,
    /// The refusal of the first number whose comma could mark thousands.
    doubt: Option<InputError>,
    with_point: String,
}

impl Numbers {
    pub(super) fn new(is_comma_decimal: bool) -> Self {
        let (doubt, with_point) = Default::default();
        Self { has_point: false, has_comma: false, is_comma_decimal, doubt, with_point }
    }

    pub(super) fn read(&mut self, row: &Records, role: Role) -> Result<f64, InputError> {
        let text = row.value(role);
        // Some languages' spreadsheets write a true minus sign.
        let (sign, rest) = text.strip_prefix('−').map_or((1.0, text), |rest| (-1.0, rest));
        let number = match rest.parse::<f64>() {
            Ok(number) => {
                self.has_point = self.has_point || rest.contains('.');
                Some(number)
            }
            Err(_) => self.with_comma(rest, row, role),
        };
        match number.filter(|number| number.is_finite()) {
            Some(_) if self.has_point && self.has_comma => Err(row
                .bad_value(role, "unlike an earlier number: the log has both `.` and `,` in them")
                .with_help(THOUSANDS)),
            Some(number) => Ok(sign * number),
            None => {
                let is_grouped = text.starts_with(|it: char| it.is_ascii_digit())
                    && text
                        .chars()
                        .all(|it| it.is_ascii_digit() || ".,' \u{a0}\u{202f}".contains(it));
                let error = row.bad_value(role, "not a number");
                Err(if is_grouped { error.with_help(THOUSANDS) } else { error })
            }
        }
    }

    /// Refuses the log if none of its numbers showed what its commas are.
    pub(super) fn finish(self) -> Result<(), InputError> {
        self.doubt.filter(|_| !self.is_comma_decimal).map_or(Ok(()), Err)
    }

    fn with_comma(&mut self, text: &str, row: &Records, role: Role) -> Option<f64> {
        let (whole, fraction) = text.split_once(',')?;
        self.with_point.clear();
        self.with_point.extend([whole, ".", fraction]);
        let number = self.with_point.parse().ok()?;
        let digits = whole.trim_start_matches(['-', '+']);
        self.has_comma = true;
        self.is_comma_decimal |=
            fraction.len() != 3 || !(1..=3).contains(&digits.len()) || digits.starts_with('0');
        if !self.is_comma_decimal && self.doubt.is_none() {
            let error = row.bad_value(role, "ambiguous: its comma may mark decimals or thousands");
            let help = format!("write `decimal_comma = true`, or {THOUSANDS}");
            self.doubt = Some(error.with_help(help));
        }
        Some(number)
    }
}
