//! Checks that a value serialises nothing that a game's types must not have, such as floats.

use serde::ser::{self, Error as _, Serialize, Serializer};
use serde_json::Error;

/// Checks one value. An error starts with the field's path. An `Rng` is allowed only under the
/// `concealed` fields, unless the game conceals nothing.
pub fn check(root: &str, value: &impl Serialize, concealed: &[&str]) -> Result<(), String> {
    let at = |error: serde_path_to_error::Error<Error>| match error.path().iter().next() {
        Some(_) => format!("`{root}.{}`: {}", error.path(), error.inner()),
        None => format!("`{root}`: {}", error.inner()),
    };
    let probe = Probe { concealed, may_hold_rng: concealed.is_empty() };
    serde_path_to_error::serialize(value, probe).map_err(at)?;
    let json = serde_path_to_error::serialize(value, serde_json::value::Serializer);
    json.map(drop).map_err(|error| at(error) + ", in JSON; use a list of pairs")
}

/// A serialiser that writes nothing, and fails on what is not allowed.
#[derive(Clone, Copy)]
struct Probe<'a> {
    /// The fields that bots are not shown. Only the outermost struct has any.
    concealed: &'a [&'a str],
    may_hold_rng: bool,
}

type Probed = Result<(), Error>;

fn refuse_float() -> Probed {
    Err(Error::custom("a float may differ between machines; use `Fixed`"))
}

/// Methods for the values that are always allowed.
macro_rules! accept {
    ($($method:ident($($type:ty),*)),*) => {
        $(fn $method(self, $(_: $type),*) -> Probed { Ok(()) })*
    };
}

/// Methods that start a compound value, whose parts the same probe then checks.
macro_rules! enter {
    ($($part:ident: $method:ident($($type:ty),*)),*) => {$(
        type $part = Self;
        fn $method(self, $(_: $type),*) -> Result<Self, Error> { Ok(self) }
    )*};
}

type Name = &'static str;

impl Serializer for Probe<'_> {
    type Ok = ();
    type Error = Error;

    accept!(
        serialize_bool(bool),
        serialize_char(char),
        serialize_str(&str),
        serialize_bytes(&[u8]),
        serialize_i8(i8),
        serialize_i16(i16),
        serialize_i32(i32),
        serialize_i64(i64),
        serialize_u8(u8),
        serialize_u16(u16),
        serialize_u32(u32),
        serialize_u64(u64),
        serialize_i128(i128),
        serialize_u128(u128),
        serialize_none(),
        serialize_unit(),
        serialize_unit_struct(Name),
        serialize_unit_variant(Name, u32, Name)
    );
    enter!(
        SerializeSeq: serialize_seq(Option<usize>),
        SerializeTuple: serialize_tuple(usize),
        SerializeTupleStruct: serialize_tuple_struct(Name, usize),
        SerializeTupleVariant: serialize_tuple_variant(Name, u32, Name, usize),
        SerializeStruct: serialize_struct(Name, usize),
        SerializeStructVariant: serialize_struct_variant(Name, u32, Name, usize)
    );
    type SerializeMap = Self;

    fn serialize_map(self, length: Option<usize>) -> Result<Self, Error> {
        // Serde writes a struct with a flattened field as a map of unknown length.
        match length {
            Some(_) => Ok(self),
            None => Err(Error::custom("take `flatten` off its fields")),
        }
    }

    fn serialize_f32(self, _: f32) -> Probed {
        refuse_float()
    }

    fn serialize_f64(self, _: f64) -> Probed {
        refuse_float()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Probed {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Probed {
        if name == "Rng" && !self.may_hold_rng {
            return Err(Error::custom("bots would be shown it; call it `rng`, or set `CONCEALED`"));
        }
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        value: &T,
    ) -> Probed {
        value.serialize(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Probes each part of the compound values whose parts have no names.
macro_rules! items {
    ($($part:ident: $($method:ident),*);*) => {$(
        impl ser::$part for Probe<'_> {
            type Ok = ();
            type Error = Error;
            $(fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Probed {
                value.serialize(Self { concealed: &[], ..*self })
            })*
            accept!(end());
        }
    )*};
}

items!(
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key, serialize_value
);

/// Probes each field of a struct. A concealed field may hold an `Rng`, at any depth.
macro_rules! fields {
    ($($part:ident),*) => {$(
        impl ser::$part for Probe<'_> {
            type Ok = ();
            type Error = Error;
            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Probed {
                let may_hold_rng = self.may_hold_rng || self.concealed.contains(&key);
                value.serialize(Self { concealed: &[], may_hold_rng })
            }
            fn skip_field(&mut self, key: Name) -> Probed {
                Err(Error::custom(format!("take `skip_serializing_if` off `{key}`")))
            }
            accept!(end());
        }
    )*};
}

fields!(SerializeStruct, SerializeStructVariant);
