"""Chat with a language model through MindONE. This is ordinary MindSpore code.

    ms-compat run scripts/examples/chat.py [--model NAME_OR_FOLDER] [--temperature 0.7]

docs/language-models.md says how to install MindONE. Each line that you type is a turn, and Ctrl-D ends the chat.
"""

import argparse
import contextlib
import io

import mindspore as ms
from mindone.transformers import AutoModelForCausalLM
from transformers import AutoTokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="on the Hub, or in a folder")
    parser.add_argument("--temperature", type=float, default=0.0, help="0 takes the likeliest token each time")
    parser.add_argument("--max-new-tokens", type=int, default=200, help="the longest answer")
    args = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=ms.float32)
    sampling = {"do_sample": True, "temperature": args.temperature} if args.temperature else {"do_sample": False}
    turns = []
    while True:
        try:
            question = input("> ").strip()
        except (EOFError, KeyboardInterrupt):
            print()
            return
        if not question:
            continue
        turns.append({"role": "user", "content": question})
        prompt = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_dict=True, return_tensors="np")
        inputs = {name: ms.tensor(values) for name, values in prompt.items()}
        with contextlib.redirect_stdout(io.StringIO()):  # MindONE prints its speed at each token
            tokens = model.generate(**inputs, **sampling, max_new_tokens=args.max_new_tokens)[0]
        answer = tokenizer.decode(tokens[prompt.input_ids.size :].tolist(), skip_special_tokens=True)
        turns.append({"role": "assistant", "content": answer})
        print(answer, flush=True)


if __name__ == "__main__":
    main()
