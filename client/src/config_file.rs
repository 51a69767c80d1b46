//! Reads `--config`: TOML as people save it, into the JSON that games take.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bitstep_core::text::in_lower_case;
use bitstep_core::{Rules, Setup};
use serde_json::{Map, Value};
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::files;

/// The largest config file, in bytes. Start positions for 4,096 saucers take under half of this.
const SIZE_LIMIT: u64 = 1 << 20;
/// The most tables in a config. Each takes about 1 kB of memory, and a dotted key makes one from two bytes.
const TABLE_LIMIT: usize = 20_000;
/// The TOML library refuses deeper nesting itself.
const DEPTH_LIMIT: u32 = 80;
/// An `f64` represents every integer up to this exactly.
const EXACT_LIMIT: f64 = (1_u64 << 53) as f64;

/// A setup that is known to start, from a config file or else the game's defaults.
pub fn setup(rules: &Rules, path: Option<&Path>, seed: u64) -> Result<Setup> {
    let Some(path) = path else { return checked_setup(rules, &Map::new().into(), seed) };
    read_into(path, |config| checked_setup(rules, config, seed))
}

/// Parses a config file and passes it to `make`, retrying in lower case if that fails.
pub fn read_into<T>(path: &Path, make: impl Fn(&Value) -> Result<T>) -> Result<T> {
    let read = || {
        let config = parse(&files::read_text(path, SIZE_LIMIT)?)?;
        // Try a word such as "North" as written first, since a game may be case-sensitive.
        make(&config)
            .or_else(|error_as_written| make(&in_lower_case(&config)).map_err(|_| error_as_written))
    };
    read().with_context(|| format!("cannot use the config {}", path.display()))
}

pub fn checked_setup(rules: &Rules, config: &Value, seed: u64) -> Result<Setup> {
    let setup = rules.setup(config, seed)?;
    rules.start(&setup)?;
    Ok(setup)
}

fn parse(text: &str) -> Result<Value> {
    ensure!(count_tables(text) <= TABLE_LIMIT, "it has over {TABLE_LIMIT} tables and dotted keys");
    let table = text.parse::<toml::Table>().map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line_index = before.matches('\n').count();
        let hint = text.lines().nth(line_index).and_then(space_hint).unwrap_or_default();
        anyhow!("line {}: {}{hint}", line_index + 1, error.message())
    })?;
    to_json("", table.into())
}

fn count_tables(text: &str) -> usize {
    use EventKind::{ArrayTableOpen, InlineTableOpen, KeySep, StdTableOpen};
    let mut tables = 0;
    let mut count = |event: Event| {
        if matches!(event.kind(), ArrayTableOpen | InlineTableOpen | KeySep | StdTableOpen) {
            tables += 1;
        }
    };
    let tokens = toml_parser::Source::new(text).lex().into_vec();
    parse_document(&tokens, &mut RecursionGuard::new(&mut count, DEPTH_LIMIT), &mut ());
    tables
}

/// A hint for a line with a non-ASCII space, as pasted from a web page. TOML's own error blames the quoting.
fn space_hint(line: &str) -> Option<String> {
    let space = line.chars().find(|letter| letter.is_whitespace() && !letter.is_ascii())?;
    let code = u32::from(space);
    Some(format!(" (the line holds the special space U+{code:04X}; type a plain one instead)"))
}

/// `key` is the value's key, for error messages.
fn to_json(key: &str, value: toml::Value) -> Result<Value> {
    Ok(match value {
        toml::Value::Float(number) if !number.is_finite() => {
            bail!("`{key}`: {number} is not a number that a game can use")
        }
        // Accept 7.0 where an integer is expected.
        toml::Value::Float(number) if number.fract() == 0.0 && number.abs() < EXACT_LIMIT => {
            (number as i64).into()
        }
        toml::Value::Float(number) => number.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(truth) => truth.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => {
            items.into_iter().map(|item| to_json(key, item)).collect::<Result<_>>()?
        }
        toml::Value::Table(table) => {
            let mut object = Map::new();
            for (key, value) in table {
                let key = key.trim().to_lowercase();
                let value = to_json(&key, value)?;
                ensure!(object.insert(key.clone(), value).is_none(), "`{key}` is given twice");
            }
            object.into()
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_config_as_an_editor_saves_it_reads_like_a_clean_one() {
        let saved = "\u{feff}Goals_To_Win = 3.0 \r\n\r\n  [PUCK]\r\nposition = [ 0, 0.25 ]\r\n";
        let clean = json!({"goals_to_win": 3, "puck": {"position": [0, 0.25]}});
        assert_eq!(parse(saved).unwrap(), clean);
    }

    #[test]
    fn a_word_is_read_in_any_case_and_with_stray_spaces() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "cars = [{position = [0, 0], heading = ' West'}]").unwrap();
        let setup = setup(&bitstep_games::pursuit::rules(), Some(file.path()), 1).unwrap();
        assert_eq!(setup.config["cars"][0]["heading"], "west");
    }

    #[test]
    fn an_error_names_the_line_or_the_key() {
        let error = |text| parse(text).unwrap_err().to_string();
        assert!(error("a = 1\nb = = 2").starts_with("line 2: "));
        assert!(error("[puck]\nvelocity = [nan, 0]").starts_with("`velocity`: NaN"));
        assert_eq!(error("fuel = 1\nFuel = 2"), "`fuel` is given twice");
    }

    #[test]
    fn a_crowd_of_tables_is_refused_before_it_is_built() {
        let list_of = |item: &str, count| parse(&format!("list = [{}]", item.repeat(count)));
        assert!(list_of("{position = [0.5, 0.5], speed = 1.5},", 4096).is_ok());
        let error = list_of("{a.b.1.2.e.f = 1},", 4096).unwrap_err();
        assert_eq!(error.to_string(), "it has over 20000 tables and dotted keys");
        assert!(parse(&format!("a = {}", "[".repeat(500_000))).is_err());
    }

    #[test]
    fn an_error_names_a_special_space_on_its_line() {
        let error = |text| parse(text).unwrap_err().to_string();
        assert!(error("a = 1\r\nb =\u{a0}2").contains("special space U+00A0"));
        assert!(error("\u{3000}a = 1").contains("special space U+3000"));
        assert!(!error("a = 1 #\u{a0}fine\nb = = 2").contains("special space"));
    }
}
