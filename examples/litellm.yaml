# LiteLLM's proxy with Evenhand as its guardrail: litellm --config examples/litellm.yaml
# GATEWAY_URL is where `evenhand serve` listens, with no /v1.
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-4o-mini
      api_base: os.environ/UPSTREAM_URL
      api_key: os.environ/UPSTREAM_KEY

guardrails:
  - guardrail_name: evenhand
    litellm_params:
      guardrail: generic_guardrail_api
      mode: [pre_call, post_call]
      api_base: os.environ/GATEWAY_URL
      api_key: os.environ/GATEWAY_KEY
      default_on: true
      # Without these, LiteLLM drops the edits to a streamed reply. With them, the reply waits for its end.
      streaming_transform_mode: incremental_diff
      streaming_end_of_stream_only: true
