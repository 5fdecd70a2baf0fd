//! Prints a line for each crate. Long inputs reach the paths that use a CPU's optional instructions.

use aes::cipher::{BlockDecrypt, BlockEncrypt, KeyInit};
use rand::{Rng, RngCore, SeedableRng};
use sha2::Digest;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn main() {
    let million = vec![b'a'; 1_000_000];
    println!("sha256 {}", hex(&sha2::Sha256::digest(&million)));
    println!("sha512 {}", hex(&sha2::Sha512::digest(&million)[..32]));
    println!("crc32 {:08x} {:08x}", crc32fast::hash(b"123456789"), crc32fast::hash(&million));

    let cipher = aes::Aes128::new(&std::array::from_fn(|at| at as u8).into());
    let mut blocks = [aes::Block::from(std::array::from_fn(|at| 0x11 * at as u8)); 20];
    cipher.encrypt_blocks(&mut blocks);
    print!("aes {} {}", hex(&blocks[0]), hex(&blocks[19]));
    cipher.decrypt_blocks(&mut blocks);
    println!(" {}", hex(&blocks[9]));

    let (mut random, mut noise) = (rand::rngs::StdRng::seed_from_u64(7), [0; 4096]);
    random.fill_bytes(&mut noise);
    assert!((1..=6).contains(&rand::rng().random_range(1..=6)));
    println!("rand {:08x} {:.6}", crc32fast::hash(&noise), random.random::<f64>());

    let text: String =
        (0..2000).map(|n| format!("entry {n} by {} at 2020-{:02}; ", ["Åsa", "bob"][n % 2], n % 12 + 1)).collect();
    let date = regex::Regex::new(r"(?i)by (\p{L}+) at \d{4}-(0[3-5])").unwrap();
    let mut counts = hashbrown::HashMap::<String, u32>::new();
    date.captures_iter(&text).for_each(|found| *counts.entry(format!("{}/{}", &found[1], &found[2])).or_default() += 1);
    println!("regex {}", regex::Regex::new("entry 19|bob at|2020-12|nothing").unwrap().find_iter(&text).count());

    let mut value: serde_json::Value =
        serde_json::from_str(r#"{"pi": 3.25e-1, "list": [null, "\u00e9", -7]}"#).unwrap();
    counts.into_iter().for_each(|(key, count)| value["counts"][key] = count.into());
    println!("json {value}");
}

#[test]
fn a_map_grows_and_shrinks() {
    let mut map: hashbrown::HashMap<u32, u32> = (0..10_000).map(|key| (key, key * key)).collect();
    map.retain(|key, _| key % 3 == 0);
    assert_eq!((map.len(), map.get(&99), map.get(&100)), (3334, Some(&9801), None));
}
