//! Hashes the source, so that players are warned when their builds differ.

use std::path::Path;

fn main() -> std::io::Result<()> {
    let mut source = Vec::new();
    read_all(Path::new("src"), &mut source)?;
    // Git may change the line endings on Windows.
    source.retain(|byte| *byte != b'\r');
    let hash =
        source.iter().fold(0_u32, |hash, byte| hash.wrapping_mul(16_777_619) ^ u32::from(*byte));
    let lines = format!("cargo::rerun-if-changed=src\ncargo::rustc-env=SOURCE_HASH={hash:08x}\n");
    std::io::Write::write_all(&mut std::io::stdout(), lines.as_bytes())
}

fn read_all(path: &Path, source: &mut Vec<u8>) -> std::io::Result<()> {
    if path.is_dir() {
        let mut paths: Vec<_> = path.read_dir()?.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        return paths.iter().try_for_each(|path| read_all(path, source));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        source.extend(std::fs::read(path)?);
    }
    Ok(())
}
