display_information:
  name: Bear Test
  description: Describe an imagined walk, and get its reading at once.
  background_color: '#5b3a29'
features:
  bot_user:
    display_name: bear-test
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
  - command: /bear
    description: Take the Bear Test, or have your answers read
    usage_hint: '[walk | round | your answers | help | privacy | forget]'
    should_escape: true
  shortcuts:
  - name: Read as a Bear Test
    type: message
    callback_id: analyze_message
    description: Read the answers in this message, and reply privately
oauth_config:
  scopes:
    bot:
    - app_mentions:read
    - channels:history
    - chat:write
    - commands
    - files:read
    - files:write
    - groups:history
    - im:history
    - im:write
    - mpim:history
    - reactions:read
    - reactions:write
    - users:read
settings:
  event_subscriptions:
    bot_events:
    - app_home_opened
    - app_mention
    - message.channels
    - message.groups
    - message.im
    - message.mpim
    - reaction_added
    - reaction_removed
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
  org_deploy_enabled: false
