//! Examples, and properties over seeded random spellings.

use super::*;

fn quantity(text: &str) -> Quantity {
    Quantity::parse(text).unwrap()
}

#[test]
fn texts_are_written_back_as_the_api_server_does() {
    let cases = "0.5=500m 1024Mi=1Gi 1.5Gi=1536Mi 1000m=1 1500000k=1500M 0.1n=1n -1.1n=-2n 0.5Ki=512 1.1Ki=1126400m \
        0Gi=0 Mi=0 .=0 1e4=10e3 1E3=1E3 1e-30=1e-9 +1=+1 1.500=1.500 +8Mi=8Mi 16Ei=9223372036854775807 1000E=1 \
        100Ti=100Ti 1e400=10e399";
    for (text, written) in cases.split_whitespace().filter_map(|case| case.split_once('=')) {
        assert_eq!(Quantity::respell(text).unwrap(), written, "{text}");
    }
}

#[test]
fn malformed_texts_name_their_fault() {
    for (text, error) in [
        ("", Error::Format),
        ("1 Gi", Error::Format),
        ("1.2.3", Error::Format),
        ("1e3Mi", Error::Format),
        ("1é", Error::Format),
        ("1K", Error::Suffix),
        ("1e", Error::Suffix),
        ("Ei", Error::Numeric),
        (&"7".repeat(400), Error::TooPrecise),
    ] {
        assert_eq!(Quantity::parse(text), Err(error), "{text}");
    }
}

#[test]
fn conversions_depend_on_how_the_amount_is_held() {
    assert_eq!(quantity("1.5k").as_int(), Some(1500));
    assert_eq!(quantity("1Ti").as_int(), Some(1 << 40));
    for text in ["1.5Gi", "2000m", "0m", "10E", "100Ti", "9223372036854775807"] {
        assert_eq!(quantity(text).as_int(), None, "{text}");
    }
    assert_eq!(quantity("700m").as_float(), 0.700_000_000_000_000_1);
    assert_eq!(quantity("1.5Gi").as_float(), 1_610_612_736.0);
    assert_eq!(quantity("123456789012345678901234567890").as_float(), 1.234_567_890_123_457e29);
    assert_eq!(quantity("1e400").as_float(), f64::INFINITY);
}

#[test]
fn huge_exponents_cost_nothing() {
    let huge = quantity("1e2000000000");
    assert!(huge > quantity("9E") && quantity("-1e2000000000") < quantity("-9E"));
    assert_eq!(quantity("1e-2000000000"), quantity("1n"));
    assert_eq!(huge.checked_add(&Quantity::from_int(1)), Err(Error::TooPrecise));
    assert_eq!(huge.checked_sub(&huge).unwrap().sign(), 0);
}

#[test]
fn resources_round_up_to_thousandths() {
    assert_eq!(quantity("1500001u").rounded_to_milli().unwrap().to_string(), "1501m");
    assert_eq!(quantity("1m").rounded_to_milli(), None);
}

#[test]
fn arithmetic_and_spelling_agree_on_random_quantities() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut next = || {
        let sign = random.choice(["", "", "-", "+"]).unwrap();
        let fraction = random.choice(["", "", ".5", ".125", ".0000000001"]).unwrap();
        let suffix = random.choice(["", "n", "m", "k", "G", "Ki", "Mi", "Ti", "e3", "e-5"]).unwrap();
        format!("{sign}{}{fraction}{suffix}", random.u32(..) >> random.u32(..32))
    };
    for _ in 0..2000 {
        let (text, b) = (next(), quantity(&next()));
        let (a, written) = (quantity(&text), Quantity::respell(&text).unwrap());
        assert_eq!(quantity(&written), a, "{text}");
        assert!(!Quantity::is_canonical(&text) || (written == text && a.rounded_to_milli().is_none()), "{text}");
        assert_eq!(a.checked_add(&b).unwrap().checked_sub(&b).unwrap(), a, "{text}");
        assert_eq!(a.checked_sub(&b).unwrap().sign(), a.cmp(&b) as i64, "{text}");
    }
}
