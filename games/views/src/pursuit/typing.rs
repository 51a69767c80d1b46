//! A start as one line of text.

use bitstep_games::pursuit::{Car, Config, Heading, MOST_CARS, Point};

pub const HELP: &str = "Each car's x, y and heading, and then the evader's x and y. North is +y. \
    For example: 0 0 north, 7 1 west, 2 6";
const HEADINGS: [&str; 4] = ["north", "east", "south", "west"];
/// Any two places this near the origin are as near each other as the rules ask.
const FARTHEST: i32 = 100_000;

pub fn write(config: &Config) -> String {
    let mut line = String::new();
    for Car { position: Point(x, y), heading } in &config.cars {
        line += &format!("{x} {y} {}, ", HEADINGS[*heading as usize]);
    }
    let Point(x, y) = config.cars[0].position + config.evader;
    format!("{line}{x} {y}")
}

/// Parses a start. Any punctuation may separate the words, and a heading may be shortened to its
/// first letter.
pub fn read(line: &str, rules: &Config) -> Result<Config, String> {
    let line = line.to_lowercase().replace('−', "-");
    let words = line.split(|letter: char| !letter.is_alphanumeric() && !"-.".contains(letter));
    let words: Vec<_> =
        words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty()).collect();
    let (cars @ [_, ..], [x, y]) = words.as_chunks::<3>() else {
        return Err(
            "give x, y and a heading for each car, and then x and y for the evader".to_owned()
        );
    };
    let car = |[x, y, heading]: &[&str; 3]| {
        Ok(Car { position: Point(street(x)?, street(y)?), heading: heading_named(heading)? })
    };
    let mut config = rules.clone();
    config.cars = cars.iter().map(car).collect::<Result<_, String>>()?;
    for (index, car) in config.cars.iter().enumerate() {
        if config.cars[..index].iter().any(|other| other.position == car.position) {
            return Err(format!("two cars are at {} {}", car.position.0, car.position.1));
        }
    }
    if config.cars.len() > MOST_CARS {
        return Err(format!("there can be {MOST_CARS} cars at most"));
    }
    config.evader = Point(street(x)?, street(y)?) - config.cars[0].position;
    Ok(config)
}

fn street(word: &str) -> Result<i32, String> {
    let number: i32 = word
        .trim_end_matches(".0")
        .parse()
        .map_err(|_| format!("“{word}” is not a whole number"))?;
    if (-FARTHEST..=FARTHEST).contains(&number) {
        Ok(number)
    } else {
        Err(format!("{word} is too far out"))
    }
}

fn heading_named(word: &str) -> Result<Heading, String> {
    let index = HEADINGS.iter().position(|heading| heading.starts_with(word));
    index
        .map(|index| Heading::ALL[index])
        .ok_or(format!("“{word}” is not north, east, south or west"))
}

#[test]
fn a_start_is_read_as_people_type_it_or_the_message_says_why_not() {
    let usual = Config::default();
    for line in [&write(&usual), "(0,0) N; (7, 1.0) West; (2,6).", "\u{feff} 0 0 n 7 1 w 2 6\r\n"] {
        assert_eq!(read(line, &usual), Ok(usual.clone()), "{line}");
    }
    assert_eq!(read("−3 1 s, 0 0", &usual).unwrap().evader, Point(3, -1));
    for (line, cause) in [
        ("", "give x, y"),
        ("2 6", "give x, y"),
        ("0 0 up, 2 6", "“up” is not north"),
        ("0 0 n, 0 0 e, 5 5", "two cars are at 0 0"),
        ("0 1.5 n, 2 6", "“1.5” is not a whole"),
        ("-2147483648 0 n, 2147483647 0", "too far out"),
    ] {
        assert!(read(line, &usual).unwrap_err().contains(cause), "{line}");
    }
}
