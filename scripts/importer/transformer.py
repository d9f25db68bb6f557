"""Runs a Hugging Face transformer on a prompt, and collects each call of its attention."""

from collections.abc import Iterable
from typing import Any

import torch
import transformers
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from importer import attention
from importer.errors import BadInputError, UnsupportedError, blaming
from importer.network import Layer, LeftOut, Network

IMPLEMENTATION = "weft"
LOGIT_TERMS = {"position_bias": "a position bias", "softcap": "a soft cap", "s_aux": "sinks"}


class Recorder:
    """Stands in for the model's attention function, and sees every other module run."""

    def __init__(self) -> None:
        self.network = Network(f"PyTorch {torch.__version__}, in float64")
        self.names: dict[torch.nn.Module, str] = {}
        self.spoilt = ""  # why the activations from here on are not the model's own

    def watch(self, model: torch.nn.Module, missing_tensors: Iterable[str]) -> None:
        untrained = {key.rpartition(".")[0] for key in missing_tensors}
        for name, module in model.named_modules():
            self.names[module] = name
            if name in untrained:
                module.register_forward_pre_hook(self.meet_random_weights)
            if not any(module.children()) and not isinstance(module, torch.nn.Dropout):
                module.register_forward_hook(self.leave_out)

    def meet_random_weights(self, module: torch.nn.Module, *_tensors: object) -> None:
        name = self.names[module] or "the model"
        self.spoilt = self.spoilt or f"it comes after {name}, whose weights the files lack"

    def leave_out(self, module: torch.nn.Module, *_tensors: object) -> None:
        reason = "only attention is taken from a transformer"
        self.network.left_out.append(LeftOut(type(module).__name__, reason))

    def attend(self, module: torch.nn.Module, *tensors: torch.Tensor, **settings: Any) -> object:  # noqa: ANN401
        try:
            self.record(module, tensors, settings)
        except UnsupportedError as reason:
            self.network.left_out.append(LeftOut(type(module).__name__, str(reason)))
        if any(settings.get(key) is not None for key in LOGIT_TERMS):
            self.spoilt = self.spoilt or "it comes after attention that the importer can't run"
        return sdpa_attention_forward(module, *tensors, **settings | {"softcap": None})

    def record(
        self, module: torch.nn.Module, tensors: tuple[torch.Tensor, ...], settings: dict[str, Any]
    ) -> None:
        for key, term in LOGIT_TERMS.items():
            if settings.get(key) is not None:
                raise UnsupportedError(f"its logits have {term}")
        if self.spoilt:
            raise UnsupportedError(self.spoilt)
        q, k, v = tensors[:3]
        mask = tensors[3] if len(tensors) > 3 else settings.get("attention_mask")
        if mask is None:
            is_causal = settings.get("is_causal")
            if is_causal is None:
                is_causal = getattr(module, "is_causal", True)
            mask = torch.ones(q.shape[-2], k.shape[-2], dtype=torch.bool)
            mask = mask.tril() if is_causal and q.shape[-2] > 1 else mask
        scale = settings.get("scaling") or q.shape[-1] ** -0.5
        keys, drift = attention.layer_keys(q[0], k[0], v[0], mask, scale)
        origin = f"{type(module).__name__} {self.names[module]}"
        self.network.layers.append(Layer(origin, keys, drift=drift))


def read(name: str, prompt: str) -> Network:
    if not prompt.strip():
        raise BadInputError("--prompt is empty")
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    recorder = Recorder()
    transformers.AttentionInterface.register(IMPLEMENTATION, recorder.attend)
    transformers.AttentionMaskInterface.register(IMPLEMENTATION, sdpa_mask)

    with blaming(f"{name}: can't load it as a transformer"):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        tokens = tokenizer(prompt, return_tensors="pt")
        count = tokens["input_ids"].shape[-1]
        limit = min(getattr(config, "max_position_embeddings", count), tokenizer.model_max_length)
        if count > limit:
            raise BadInputError(f"--prompt has {count} tokens, and {name} takes {limit}")
        model, loading = transformers.AutoModel.from_pretrained(
            name,
            attn_implementation=IMPLEMENTATION,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
        )
    recorder.watch(model, loading["missing_keys"])
    if config.is_encoder_decoder:
        tokens["decoder_input_ids"] = tokens["input_ids"]
    with blaming(f"{name}: it can't run on a prompt"), torch.inference_mode():
        model(**tokens)
    recorder.network.notes.append(f"the prompt has {count} tokens")
    recorder.network.graph.unsupported.append("only attention is taken from a transformer")
    return recorder.network
