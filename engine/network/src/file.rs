//! A network's safetensors file, and the image that workers map.
//!
//! The file's metadata has `weiss_network`, which is the [`VERSION`], a space, and the digest of the library's card ids. Its
//! tensors are those of [`shapes`], in float32 and as PyTorch lays them out. Any others are there for training.

use crate::features::{ACTION_FEATURES, FACTS};
use crate::forward::{BLOCK, CARD_WIDTH, INPUTS};
use crate::{ACTION_WIDTH, LANES, MAX_WIDTH, VERSION, vector};
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use weiss_rules::catalog::MAX_CARD_ID;

/// What a file says of its network.
#[derive(Serialize)]
pub struct Summary {
    /// That of the hidden layers.
    pub width: usize,
    /// One more than the highest card id.
    pub cards: usize,
    /// The digest of the library whose ids it uses.
    pub library: String,
}

/// The name and the shape of each tensor of a network of this width, for so many card ids.
pub fn shapes(width: usize, cards: usize) -> [(&'static str, Vec<usize>); 11] {
    [
        ("first.bias", vec![width]),
        ("first.weight", vec![width, INPUTS]),
        ("second.bias", vec![width]),
        ("second.weight", vec![width, width]),
        ("heads.bias", vec![2 * ACTION_WIDTH]),
        ("heads.weight", vec![2 * ACTION_WIDTH, width]),
        ("value.bias", vec![1]),
        ("value.weight", vec![1, width]),
        ("action.weight", vec![ACTION_WIDTH, ACTION_FEATURES]),
        ("card_vectors", vec![cards, CARD_WIDTH]),
        ("card_facts", vec![cards, FACTS]),
    ]
}

fn values(tensors: &SafeTensors, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
    let tensor = tensors.tensor(name).map_err(|_| format!("it has no tensor {name}"))?;
    if tensor.dtype() != Dtype::F32 {
        return Err(format!("its {name} has the dtype {}, and needs F32", tensor.dtype()));
    } else if tensor.shape() != shape {
        return Err(format!("its {name} has the shape {:?}, and needs {shape:?}", tensor.shape()));
    }
    let values: Vec<_> = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    match values.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(format!("its {name} holds {value}, and every value must be finite")),
        None => Ok(values),
    }
}

/// Adds a layer as [`crate::Network`] has it, with zeros for any inputs and outputs that it lacks.
fn add_layer(image: &mut Vec<f32>, bias: &[f32], weight: &[f32], inputs: usize) {
    let own_inputs = weight.len() / bias.len();
    let mut add_row = |first: usize, cell: &dyn Fn(usize) -> Option<f32>| {
        let row: [f32; BLOCK] = std::array::from_fn(|at| cell(first + at).unwrap_or(0.0));
        image.extend(row.as_chunks().0.as_chunks().0.iter().flat_map(vector::pack));
    };
    for first in (0..bias.len()).step_by(BLOCK) {
        add_row(first, &|output| bias.get(output).copied());
        for input in 0..inputs {
            add_row(first, &|output| {
                weight.get(output * own_inputs + input).copied().filter(|_| input < own_inputs)
            });
        }
    }
}

/// Checks a file, and makes its image. An error says what is wrong with "it".
pub fn pack(file: &[u8]) -> Result<(Summary, Vec<f32>), String> {
    let damaged = |error| format!("it is not a whole safetensors file ({error})");
    let (tensors, (_, header)) = (
        SafeTensors::deserialize(file).map_err(damaged)?,
        SafeTensors::read_metadata(file).map_err(damaged)?,
    );
    let entry = header.metadata().as_ref().and_then(|metadata| metadata.get("weiss_network"));
    let Some((version, library)) = entry.and_then(|entry| entry.split_once(' ')) else {
        return Err("it was not saved by weiss_client.torch.PolicyNet, whose metadata it lacks".into());
    };
    if version != VERSION.to_string() {
        return Err(format!("it has network version {version:.20}, and this release runs {VERSION}"));
    }
    let rows_of =
        |name| tensors.tensor(name).ok().and_then(|tensor| tensor.shape().first().copied()).unwrap_or(1);
    let (width, cards) = (rows_of("first.bias"), rows_of("card_facts"));
    if !(1..=MAX_WIDTH).contains(&width) {
        return Err(format!("its width is {width}, and must be from 1 to {MAX_WIDTH}"));
    } else if !(1..=usize::from(MAX_CARD_ID) + 1).contains(&cards) {
        return Err(format!("it has {cards} card ids, and no library has"));
    }
    let [
        first_bias,
        first,
        second_bias,
        second,
        heads_bias,
        heads,
        value_bias,
        value,
        action,
        vectors,
        facts,
    ] = shapes(width, cards).map(|(name, shape)| values(&tensors, name, &shape));

    let padded = width.next_multiple_of(BLOCK);
    let mut image = [cards, padded / BLOCK].map(|count| f32::from_bits(count as u32)).to_vec();
    image.resize(LANES, 0.0);
    add_layer(&mut image, &first_bias?, &first?, INPUTS);
    add_layer(&mut image, &second_bias?, &second?, padded);
    add_layer(&mut image, &heads_bias?, &heads?, padded);
    for mut part in [value_bias?, value?] {
        part.resize(part.len().next_multiple_of(BLOCK), 0.0);
        image.extend(part);
    }
    let action = action?;
    for input in 0..ACTION_FEATURES {
        image.extend(action[input..].iter().step_by(ACTION_FEATURES));
    }
    // Id 0 is no card.
    image.extend([0.0; CARD_WIDTH]);
    image.extend(&vectors?[CARD_WIDTH..]);
    image.extend(facts?);
    Ok((Summary { width, cards, library: library.into() }, image))
}
