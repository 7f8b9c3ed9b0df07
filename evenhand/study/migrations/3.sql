ALTER TABLE participants RENAME COLUMN prolific_pid TO outside_id;  -- the value of the first of id_parameters
ALTER TABLE participants ADD parameters TEXT NOT NULL DEFAULT '{}';  -- all that were kept from their link, by name
UPDATE participants SET study_id = NULL, session_id = NULL,  -- SQLite before 3.35 cannot drop a column
    parameters = json_patch('{}', json_object('PROLIFIC_PID', outside_id, 'STUDY_ID', study_id, 'SESSION_ID', session_id));
