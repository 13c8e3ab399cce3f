//! Rewrites SmolLM2's safetensors checkpoint as the GGUF file that llama.cpp reads.
//!
//! GGUF is a list of typed settings, a list of tensor descriptions, and then the tensors. Matrices are
//! stored in eight bits, which a CPU runs several times faster than the original bfloat16.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const ALIGNMENT: usize = 32;
/// How many weights share one scale.
const BLOCK: u64 = 32;

/// The files of a Hugging Face repository.
pub struct Checkpoint {
    pub config: PathBuf,
    pub tokenizer: PathBuf,
    pub tokenizer_config: PathBuf,
    pub tensors: PathBuf,
}

#[derive(Deserialize)]
struct Architecture {
    hidden_size: u32,
    intermediate_size: u32,
    max_position_embeddings: u32,
    num_attention_heads: u32,
    num_hidden_layers: u32,
    num_key_value_heads: u32,
    rms_norm_eps: f32,
    rope_theta: f32,
    bos_token_id: u32,
    eos_token_id: u32,
}

#[derive(Deserialize)]
struct Tokenizer {
    added_tokens: Vec<AddedToken>,
    model: Bpe,
}

#[derive(Deserialize)]
struct AddedToken {
    id: u32,
}

#[derive(Deserialize)]
struct Bpe {
    vocab: BTreeMap<String, u32>,
    merges: Vec<String>,
}

#[derive(Deserialize)]
struct Tensor {
    dtype: String,
    shape: Vec<u64>,
    data_offsets: [u64; 2],
}

impl Checkpoint {
    pub fn convert(&self, output: &Path) -> anyhow::Result<()> {
        let model: Architecture = read_json(&self.config)?;
        let mut input = File::open(&self.tensors)?;
        let tensors = read_index(&mut input)?;
        let data_start = input.stream_position()?;
        let settings = self.settings(&model)?;

        let mut head = b"GGUF".to_vec();
        (3u32, (tensors.len() as u64, settings.len() as u64)).put(&mut head);
        head.extend(settings.concat());
        let mut offset = 0;
        for (name, tensor) in &tensors {
            (name.as_str(), tensor.shape.len() as u32).put(&mut head);
            tensor.shape.iter().rev().for_each(|size| size.put(&mut head));
            // Types 0 and 8 are f32 and Q8_0. llama.cpp wants the norms, which are vectors, in f32.
            let weights: u64 = tensor.shape.iter().product();
            let (kind, bytes) = if tensor.shape.len() == 1 {
                (0u32, weights * 4)
            } else {
                (8, weights / BLOCK * (BLOCK + 2))
            };
            (kind, offset).put(&mut head);
            offset += bytes.next_multiple_of(ALIGNMENT as u64);
        }

        let partial = output.with_added_extension("part");
        let mut file = File::create(&partial)?;
        let mut write_aligned = |mut bytes: Vec<u8>| {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            file.write_all(&bytes)
        };
        write_aligned(head)?;
        for (name, Tensor { shape, data_offsets: [start, end], .. }) in &tensors {
            let mut data = vec![0; (end - start) as usize];
            input.seek(SeekFrom::Start(data_start + start))?;
            input.read_exact(&mut data)?;
            write_aligned(match shape[..] {
                // A bfloat16 is the upper half of an f32.
                [_] => data.chunks(2).flat_map(|half| [0, 0, half[0], half[1]]).collect(),
                [rows, _] if name.contains("attn_q") => {
                    quantize_in_parallel(&interleave(&data, rows, model.num_attention_heads))
                }
                [rows, _] if name.contains("attn_k") => {
                    quantize_in_parallel(&interleave(&data, rows, model.num_key_value_heads))
                }
                _ => quantize_in_parallel(&data),
            })?;
        }
        file.sync_all()?;
        Ok(fs::rename(partial, output)?)
    }

    fn settings(&self, model: &Architecture) -> anyhow::Result<Vec<Vec<u8>>> {
        let Tokenizer { added_tokens, model: bpe } = read_json(&self.tokenizer)?;
        let by_id: BTreeMap<u32, &str> = bpe.vocab.iter().map(|(token, id)| (*id, token.as_str())).collect();
        // Types 3 and 1 are control and ordinary tokens.
        let kind = |id: &u32| if added_tokens.iter().any(|token| token.id == *id) { 3 } else { 1 };
        let chat: Value = read_json(&self.tokenizer_config)?;
        Ok(vec![
            setting("general.architecture", "llama"),
            setting("llama.block_count", model.num_hidden_layers),
            setting("llama.context_length", model.max_position_embeddings),
            setting("llama.embedding_length", model.hidden_size),
            setting("llama.feed_forward_length", model.intermediate_size),
            setting("llama.attention.head_count", model.num_attention_heads),
            setting("llama.attention.head_count_kv", model.num_key_value_heads),
            setting("llama.attention.layer_norm_rms_epsilon", model.rms_norm_eps),
            setting("llama.rope.freq_base", model.rope_theta),
            setting("tokenizer.ggml.model", "gpt2"),
            setting("tokenizer.ggml.pre", "smollm"),
            setting("tokenizer.ggml.tokens", by_id.values().copied().collect::<Vec<_>>()),
            setting("tokenizer.ggml.token_type", by_id.keys().map(kind).collect::<Vec<i32>>()),
            setting("tokenizer.ggml.merges", bpe.merges.iter().map(String::as_str).collect::<Vec<_>>()),
            setting("tokenizer.ggml.bos_token_id", model.bos_token_id),
            setting("tokenizer.ggml.eos_token_id", model.eos_token_id),
            setting("tokenizer.chat_template", chat["chat_template"].as_str().context("no chat template")?),
        ])
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    serde_json::from_slice(&fs::read(path)?).with_context(|| format!("cannot read {}", path.display()))
}

/// The JSON at the head of a safetensors file, under llama.cpp's names.
fn read_index(file: &mut File) -> anyhow::Result<BTreeMap<String, Tensor>> {
    const NAMES: [(&str, &str); 12] = [
        ("model.embed_tokens", "token_embd"),
        ("model.norm", "output_norm"),
        ("model.layers", "blk"),
        ("input_layernorm", "attn_norm"),
        ("post_attention_layernorm", "ffn_norm"),
        ("self_attn.q_proj", "attn_q"),
        ("self_attn.k_proj", "attn_k"),
        ("self_attn.v_proj", "attn_v"),
        ("self_attn.o_proj", "attn_output"),
        ("mlp.gate_proj", "ffn_gate"),
        ("mlp.up_proj", "ffn_up"),
        ("mlp.down_proj", "ffn_down"),
    ];
    let (mut length, mut json) = ([0; 8], Vec::new());
    file.read_exact(&mut length)?;
    Read::by_ref(file).take(u64::from_le_bytes(length)).read_to_end(&mut json)?;
    let mut index: BTreeMap<String, Value> = serde_json::from_slice(&json)?;
    index.remove("__metadata__");
    let size = file.metadata()?.len();
    let describe = |(name, description): (String, Value)| {
        let tensor: Tensor = serde_json::from_value(description)?;
        let [start, end] = tensor.data_offsets;
        let whole = end <= size && end.checked_sub(start) == Some(tensor.shape.iter().product::<u64>() * 2);
        ensure!(tensor.dtype == "BF16" && whole, "{name} is not a whole bfloat16 tensor");
        Ok((NAMES.iter().fold(name, |name, (theirs, ours)| name.replace(theirs, ours)), tensor))
    };
    index.into_iter().map(describe).collect()
}

/// Rotary embeddings turn dimensions in pairs. Hugging Face keeps the two of a pair half a head apart;
/// llama.cpp keeps them side by side.
fn interleave(data: &[u8], rows: u64, heads: u32) -> Vec<u8> {
    let row = data.len() / rows as usize;
    let pairs = data.chunks(data.len() / heads as usize).flat_map(|head| {
        let (first, second) = head.split_at(head.len() / 2);
        first.chunks(row).zip(second.chunks(row))
    });
    pairs.flat_map(<[&[u8]; 2]>::from).collect::<Vec<_>>().concat()
}

/// A build that is not optimised would take minutes over a large model on one thread.
fn quantize_in_parallel(data: &[u8]) -> Vec<u8> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let share = data.len().div_ceil(threads).max(1).next_multiple_of(2 * BLOCK as usize);
    thread::scope(|scope| {
        let jobs: Vec<_> = data.chunks(share).map(|part| scope.spawn(|| quantize(part))).collect();
        jobs.into_iter()
            .map(|job| job.join().expect("arithmetic does not panic"))
            .collect::<Vec<_>>()
            .concat()
    })
}

/// From bfloat16 to Q8_0: each block is a scale, then every weight as a multiple of it.
fn quantize(data: &[u8]) -> Vec<u8> {
    let mut output = Vec::with_capacity(data.len());
    let mut weights = [0f32; BLOCK as usize];
    for block in data.as_chunks::<2>().0.chunks_exact(weights.len()) {
        let mut largest = 0f32;
        for (weight, &[low, high]) in weights.iter_mut().zip(block) {
            *weight = f32::from_bits((high as u32) << 24 | (low as u32) << 16);
            largest = largest.max(weight.abs());
        }
        let scale = largest / 127.0;
        output.extend(half::f16::from_f32(scale).to_le_bytes());
        // In a block of zeros this divides 0 by 0, and the cast turns that back into 0.
        output.extend(weights.map(|weight| (weight / scale).round() as i8 as u8));
    }
    output
}

fn setting<T: Typed>(key: &str, value: T) -> Vec<u8> {
    let mut bytes = Vec::new();
    (key, (T::TYPE, value)).put(&mut bytes);
    bytes
}

/// A value in GGUF's little-endian encoding.
trait Put {
    fn put(&self, bytes: &mut Vec<u8>);
}

/// A value that a setting can have, with GGUF's number for its type.
trait Typed: Put {
    const TYPE: u32;
}

macro_rules! numbers {
    ($($number:ty = $code:literal),*) => {$(
        impl Put for $number {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
        impl Typed for $number {
            const TYPE: u32 = $code;
        }
    )*};
}
numbers!(u32 = 4, i32 = 5, f32 = 6, u64 = 10);

impl Put for &str {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u64).put(bytes);
        bytes.extend(self.as_bytes());
    }
}

impl Typed for &str {
    const TYPE: u32 = 8;
}

impl<T: Typed> Put for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (T::TYPE, self.len() as u64).put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }
}

impl<T: Typed> Typed for Vec<T> {
    const TYPE: u32 = 9;
}

impl<A: Put, B: Put> Put for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_block_is_scaled_to_its_largest_weight() {
        let weights = [-254.0, 64.0, 7.5].into_iter().chain([0.0; 61]);
        let data: Vec<u8> = weights.flat_map(|weight| half::bf16::from_f32(weight).to_le_bytes()).collect();
        let blocks = super::quantize(&data);
        assert_eq!(blocks[..5], [0x00, 0x40, -127i8 as u8, 32, 4]);
        assert_eq!(blocks[5..], [0; 29 + 34]);
    }

    #[test]
    fn the_two_halves_of_each_head_are_interleaved() {
        let rows = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7];
        assert_eq!(super::interleave(&rows, 8, 2), [0, 0, 2, 2, 1, 1, 3, 3, 4, 4, 6, 6, 5, 5, 7, 7]);
    }
}
