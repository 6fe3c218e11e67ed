use crate::{Engine, Error};

pub fn run(_: &mut Engine) -> Result<u8, Error> {
    Ok(2)
}
