//! What rules files and problem files share: TOML whose errors name the line and the key.
//!
//! Users keep these files, so a file that was read once must always mean the same. A new idea gets a new key,
//! which is why an unknown key is an error.

use bestpath::Number;
use toml::de::{DeTable, DeValue};

use super::{RuleSpec, Value, unknown_key};
use crate::{Error, quote};

const VERSION: i64 = 1;

pub struct TomlFile {
    /// Each key with its line and its value.
    entries: Vec<(String, u64, Value)>,
}

impl TomlFile {
    /// Where two entries of a table name the same move, the later one in the file counts, as with flags.
    pub fn rules(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(bytes, &[], true)
    }

    /// A problem file also has the `other_keys`. In version 1, its tables are applied in alphabetical order.
    pub fn problem(bytes: &[u8], other_keys: &[&str]) -> Result<Self, Error> {
        Self::parse(bytes, other_keys, false)
    }

    fn parse(bytes: &[u8], other_keys: &[&str], in_file_order: bool) -> Result<Self, Error> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let line_at = |position| 1 + text.bytes().take(position).filter(|&byte| byte == b'\n').count();
        let table = DeTable::parse(&text).map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            let shown: String =
                text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(60).collect();
            Error::invalid(format!(
                "line {line}, `{}`: {}",
                shown.replace(char::is_control, " "),
                error.message()
            ))
        })?;
        let known = [&["version"], other_keys, RuleSpec::KEYS].concat();
        // Counting lines takes long, so all but the first of the unknown keys are left out.
        let (entries, unknown): (Vec<_>, Vec<_>) =
            table.get_ref().iter().partition(|(key, _)| known.contains(&&**key.get_ref()));
        let entries = entries.iter().chain(unknown.first()).map(|(key, entry)| {
            (
                key.get_ref().to_string(),
                line_at(key.span().start) as u64,
                value(entry.get_ref(), in_file_order),
            )
        });
        let file = Self { entries: entries.collect() };
        file.get("version", |value| match value.integer()? {
            VERSION => Ok(()),
            _ => Err(Error::invalid(format!("this bestpath reads version {VERSION}; upgrade it"))),
        })?;
        match unknown.first().map(|(key, _)| &**key.get_ref()) {
            Some(key) => Err(file.blame(&[key], unknown_key(key, &known))),
            None => Ok(file),
        }
    }

    /// Reads the value of a key, if the file has that key.
    pub fn get<T, E: std::fmt::Display>(
        &self,
        key: &str,
        read: impl FnOnce(&Value) -> Result<T, E>,
    ) -> Result<Option<T>, Error> {
        let value = self.entries.iter().find(|entry| entry.0 == key).map(|(_, _, value)| read(value));
        value.transpose().map_err(|error| self.blame(&[key], error))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.0 == key)
    }

    /// The rules, without the keys that the caller reads `by_itself`.
    pub fn rule_spec(&self, by_itself: &[&str]) -> Result<RuleSpec, Error> {
        let mut spec = RuleSpec::default();
        for key in RuleSpec::KEYS.iter().filter(|key| !by_itself.contains(key)) {
            self.get(key, |value| spec.set(key, value))?;
        }
        Ok(spec)
    }

    /// Puts the line and the name of a key before a message. It takes the first of the `keys` that the file has.
    pub fn blame(&self, keys: &[&str], message: impl std::fmt::Display) -> Error {
        match keys.iter().find_map(|&key| self.entries.iter().find(|entry| entry.0 == key)) {
            Some((key, line, _)) => {
                Error::invalid(format!("line {line}, {}: {message:#}", quote(key).replace('"', "")))
            }
            None => Error::invalid(format!("{message:#}")),
        }
    }
}

fn value(toml: &DeValue, in_file_order: bool) -> Value {
    match toml {
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Integer(digits) => {
            let beyond = if digits.as_str().starts_with('-') { -i128::MAX } else { i128::MAX };
            Value::Number(Number::Int(
                i128::from_str_radix(digits.as_str(), digits.radix()).unwrap_or(beyond),
            ))
        }
        DeValue::Float(digits) => {
            digits.as_str().parse().map_or(Value::Other, |number| Value::Number(Number::Float(number)))
        }
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| value(item.get_ref(), in_file_order)).collect())
        }
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| if in_file_order { key.span().start } else { 0 });
            let entries = entries
                .into_iter()
                .map(|(key, entry)| (key.get_ref().to_string(), value(entry.get_ref(), in_file_order)));
            Value::Table(entries.collect())
        }
        DeValue::Datetime(_) => Value::Other,
    }
}
